# With a tainted current object, its destroy runs before the new create and the deposed object's destroy after it.

resource "terraform_data" "server" {
  triggers_replace = 2
}

resource "terraform_data" "user" {
  input = terraform_data.server.id
}
