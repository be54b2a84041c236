resource "terraform_data" "old" {
  triggers_replace = 1
}

resource "terraform_data" "deleted_user" {
  input = terraform_data.old.id
}

resource "terraform_data" "former_user" {
  input = terraform_data.old.id
}

resource "terraform_data" "user" {
  input = terraform_data.old.id
}

resource "terraform_data" "base" {
  triggers_replace = 1
}

resource "terraform_data" "old_leaf" {
  input            = terraform_data.base.id
  triggers_replace = 1
}
