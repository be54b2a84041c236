# Terraform orders a forget like a destroy but ignores its stored create_before_destroy, while OpenTofu leaves it unordered.

removed {
  from = terraform_data.kept

  lifecycle {
    destroy = false
  }
}

removed {
  from = terraform_data.flagged

  lifecycle {
    destroy = false
  }
}

resource "terraform_data" "updated_base" {
  input = 2
}

resource "terraform_data" "user" {
  input = 2
}

resource "terraform_data" "flagged_user" {
  input = 2
}
