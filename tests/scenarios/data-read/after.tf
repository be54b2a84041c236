# A read during apply is ordered against destroys exactly like a create.

resource "terraform_data" "base" {
  triggers_replace = 2
}

resource "terraform_data" "pool" {
  count = 1
}

data "terraform_remote_state" "lookup" {
  backend  = "local"
  defaults = { id = terraform_data.base.id, pool = terraform_data.pool[*].id }
}

resource "terraform_data" "user" {
  input = data.terraform_remote_state.lookup.outputs
}
