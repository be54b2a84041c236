resource "terraform_data" "stored" {
  count = 1

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "stored_user" {
  input = terraform_data.stored[*].id
}

resource "terraform_data" "configured" {
  count = 1
}

resource "terraform_data" "configured_user" {
  input = terraform_data.configured[*].id
}

resource "terraform_data" "plain" {
  count = 1
}

resource "terraform_data" "plain_user" {
  input = terraform_data.plain[*].id
}
