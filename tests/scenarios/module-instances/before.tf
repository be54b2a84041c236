module "app" {
  source = "./modules/app"
  count  = 2
  up     = 1
}
