variable "unused" {}

variable "in_local" {}

variable "in_unchanged" {}

variable "in_output" {}

locals {
  spare = var.in_local
}

resource "terraform_data" "unchanged" {
  input = var.in_unchanged
}

output "out" {
  value = var.in_output
}
