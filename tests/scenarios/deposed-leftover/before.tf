resource "terraform_data" "old_base" {
  input = 1
}

resource "terraform_data" "new_base" {
  input = 1
}

resource "terraform_data" "server" {
  input            = terraform_data.old_base.id
  triggers_replace = 1

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "user" {
  input = terraform_data.server.id
}
