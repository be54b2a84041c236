resource "terraform_data" "base" {
  triggers_replace = 1
}

resource "terraform_data" "pool" {
  count = 2
}
