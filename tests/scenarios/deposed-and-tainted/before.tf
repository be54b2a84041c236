resource "terraform_data" "server" {
  triggers_replace = 1

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "user" {
  input = terraform_data.server.id
}
