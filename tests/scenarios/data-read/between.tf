# The data source reads the local state file, which exists only after the first apply.

resource "terraform_data" "base" {
  triggers_replace = 1
}

resource "terraform_data" "pool" {
  count = 2
}

data "terraform_remote_state" "lookup" {
  backend = "local"
}

resource "terraform_data" "deleted_user" {
  input = data.terraform_remote_state.lookup.outputs
}
