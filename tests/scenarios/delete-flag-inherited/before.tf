resource "terraform_data" "base" {}

resource "terraform_data" "middle" {
  input = terraform_data.base.id
}

resource "terraform_data" "user" {
  input = terraform_data.middle.id

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "replaced" {
  triggers_replace = 1
}

resource "terraform_data" "updated" {
  input = terraform_data.replaced.id
}
