variable "up" {}

resource "terraform_data" "first" {
  input = var.up
}

resource "terraform_data" "second" {
  input = terraform_data.first.id
}

resource "terraform_data" "third" {
  input = terraform_data.second.id
}

output "out" {
  value = terraform_data.third.id
}
