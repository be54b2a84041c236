# A targeted plan follows the usual rules among the changes that it contains.

resource "terraform_data" "pool" {
  count = 1
}

resource "terraform_data" "base" {
  input = 2
}

resource "terraform_data" "user" {
  input = [terraform_data.pool[*].id, terraform_data.base.output]
}

resource "terraform_data" "other" {
  input = terraform_data.user.output
}
