# The precondition of user fails during the apply, which leaves the old server deposed.

resource "terraform_data" "old_base" {
  input = 1
}

resource "terraform_data" "new_base" {
  input = 1
}

resource "terraform_data" "server" {
  input            = terraform_data.new_base.id
  triggers_replace = 2

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "user" {
  input = terraform_data.server.id

  lifecycle {
    precondition {
      condition     = terraform_data.server.id == ""
      error_message = "Not met."
    }
  }
}
