resource "terraform_data" "unused" {
  input = 1
}

resource "terraform_data" "in_local" {
  input = 1
}

resource "terraform_data" "in_unchanged" {
  input = 1
}

resource "terraform_data" "in_output" {
  input = 1
}

module "app" {
  source       = "./modules/app"
  unused       = terraform_data.unused.id
  in_local     = terraform_data.in_local.id
  in_unchanged = terraform_data.in_unchanged.id
  in_output    = terraform_data.in_output.id
}

resource "terraform_data" "user" {
  input      = 1
  depends_on = [module.app]
}
