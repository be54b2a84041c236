# Without a refresh, a reference that is new in this change is not yet a stored dependency.

resource "terraform_data" "pool" {
  count = 1
}

resource "terraform_data" "user" {
  input = terraform_data.pool[*].id
}
