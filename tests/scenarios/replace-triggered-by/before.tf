resource "terraform_data" "source" {
  input = 1
}

resource "terraform_data" "follower" {
  lifecycle {
    replace_triggered_by = [terraform_data.source]
  }
}
