# Stored dependencies keep the name from before a move, so they order nothing unless the configuration adds the new name.

moved {
  from = terraform_data.old
  to   = terraform_data.new
}

resource "terraform_data" "new" {
  triggers_replace = 2
}

resource "terraform_data" "former_user" {
  input = 2
}

resource "terraform_data" "user" {
  triggers_replace = terraform_data.new.id
}

resource "terraform_data" "base" {
  triggers_replace = 2
}

moved {
  from = terraform_data.old_leaf
  to   = terraform_data.new_leaf
}

resource "terraform_data" "new_leaf" {
  triggers_replace = 2
}
