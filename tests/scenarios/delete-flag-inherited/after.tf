# A dependent's create_before_destroy is stored on all that it depends on, and reverses their later deletes.

resource "terraform_data" "user" {
  input = 2
}

resource "terraform_data" "replaced" {
  triggers_replace = 2
}

resource "terraform_data" "updated" {
  input = terraform_data.replaced.id

  lifecycle {
    create_before_destroy = true
  }
}
