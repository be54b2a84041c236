resource "terraform_data" "gone" {}

resource "terraform_data" "pool" {
  count = 2
}

resource "terraform_data" "base" {
  input = 1
}

resource "terraform_data" "user" {
  input = [terraform_data.gone.id, terraform_data.pool[*].id, terraform_data.base.id]
}

resource "terraform_data" "other" {
  input = terraform_data.user.output
}
