# The data source reads the local state file, which exists only after the first apply.

resource "terraform_data" "base" {
  input = { revision = 1 }
}

locals {
  id = terraform_data.base.id
}

data "terraform_remote_state" "lookup" {
  backend  = "local"
  defaults = { id = local.id }
}

resource "terraform_data" "user" {
  input = [data.terraform_remote_state.lookup.outputs, 1]
}
