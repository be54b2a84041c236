# References in variable validations and output preconditions order whatever uses the variable or the output.

resource "terraform_data" "limit" {
  input = 2
}

module "app" {
  source = "./modules/app"
  value  = 2
  limit  = terraform_data.limit.output
}

resource "terraform_data" "user" {
  input = [module.app.out, 2]
}
