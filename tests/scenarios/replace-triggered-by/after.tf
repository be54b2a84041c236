# replace_triggered_by is an ordinary reference and a stored dependency, though the JSON configuration omits it.

resource "terraform_data" "source" {
  input = 2
}

resource "terraform_data" "follower" {
  lifecycle {
    replace_triggered_by = [terraform_data.source]
  }
}
