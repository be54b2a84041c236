resource "terraform_data" "base" {}

resource "terraform_data" "updated_base" {
  input = 1
}

resource "terraform_data" "kept" {
  input = [terraform_data.base.id, terraform_data.updated_base.id]
}

resource "terraform_data" "deleted_user" {
  input = terraform_data.kept.id
}

resource "terraform_data" "user" {
  input = terraform_data.kept.id
}

resource "terraform_data" "flagged" {
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "flagged_user" {
  input = terraform_data.flagged.id
}
