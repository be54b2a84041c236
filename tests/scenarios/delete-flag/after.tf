# Only the flag in the state reverses a plain delete, whatever the configuration now says about the block or its dependents.

resource "terraform_data" "stored" {
  count = 0
}

resource "terraform_data" "stored_user" {
  input = terraform_data.stored[*].id
}

resource "terraform_data" "configured" {
  count = 0

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "configured_user" {
  input = terraform_data.configured[*].id
}

resource "terraform_data" "plain" {
  count = 0
}

resource "terraform_data" "plain_user" {
  input = terraform_data.plain[*].id

  lifecycle {
    create_before_destroy = true
  }
}
