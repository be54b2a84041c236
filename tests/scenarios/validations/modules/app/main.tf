variable "limit" {}

variable "value" {
  validation {
    condition     = var.value <= var.limit
    error_message = "Not met."
  }
}

resource "terraform_data" "inner" {
  input = var.value
}

output "out" {
  value = "fixed"

  precondition {
    condition     = terraform_data.inner.id != ""
    error_message = "Not met."
  }
}
