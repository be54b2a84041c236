# A deposed object and the current object of one instance are destroyed in no order between them, both before the current object's dependencies.

resource "terraform_data" "user" {
  input = 2
}
