resource "terraform_data" "pool" {
  count = 2
}

resource "terraform_data" "user" {
  input = 1
}
