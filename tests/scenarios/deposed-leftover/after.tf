# A deposed object is destroyed last even without create_before_destroy, and by the current object's stored dependencies, not its own.

resource "terraform_data" "old_base" {
  input = 2
}

resource "terraform_data" "new_base" {
  input = 2
}

resource "terraform_data" "server" {
  input            = [terraform_data.new_base.id, 2]
  triggers_replace = 2
}

resource "terraform_data" "user" {
  input = terraform_data.server.id
}
