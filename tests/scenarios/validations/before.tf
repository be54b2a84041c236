resource "terraform_data" "limit" {
  input = 1
}

module "app" {
  source = "./modules/app"
  value  = 1
  limit  = terraform_data.limit.output
}

resource "terraform_data" "user" {
  input = [module.app.out, 1]
}
