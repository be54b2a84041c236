resource "terraform_data" "base" {
  input = { revision = 1 }
}
