# References pass through a data source that was read while planning.

resource "terraform_data" "base" {
  input = { revision = 2 }
}

locals {
  id = terraform_data.base.id
}

data "terraform_remote_state" "lookup" {
  backend  = "local"
  defaults = { id = local.id }
}

resource "terraform_data" "user" {
  input = [data.terraform_remote_state.lookup.outputs, 2]
}
