# A destroy plan is ordered by stored dependencies alone, and create_before_destroy changes nothing.

resource "terraform_data" "base" {
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "middle" {
  count = 2
  input = terraform_data.base.id
}

module "app" {
  source = "./modules/app"
  count  = 2
  up     = terraform_data.middle[0].id
}

resource "terraform_data" "top" {
  input = module.app[0].out
}

resource "terraform_data" "alone" {}
