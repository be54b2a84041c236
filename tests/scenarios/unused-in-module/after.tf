# Terraform waits for everything in a module named by depends_on, while OpenTofu first drops the parts that nothing uses.

resource "terraform_data" "unused" {
  input = 2
}

resource "terraform_data" "in_local" {
  input = 2
}

resource "terraform_data" "in_unchanged" {
  input = 2
}

resource "terraform_data" "in_output" {
  input = 2
}

module "app" {
  source       = "./modules/app"
  unused       = terraform_data.unused.id
  in_local     = terraform_data.in_local.id
  in_unchanged = terraform_data.in_unchanged.id
  in_output    = terraform_data.in_output.id
}

resource "terraform_data" "user" {
  input      = 2
  depends_on = [module.app]
}
