# Terraform waits for a referenced block in every module instance, while OpenTofu does so only from the second reference on.

module "app" {
  source = "./modules/app"
  count  = 2
  up     = 2
}
