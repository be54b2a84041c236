# An unchanged instance with conditions is a node, so a reference to its key does not fall back to the whole block.

resource "terraform_data" "plain" {
  count = 2
  input = count.index * 2
}

resource "terraform_data" "checked" {
  count = 2
  input = count.index * 2

  lifecycle {
    postcondition {
      condition     = self.id != ""
      error_message = "Not met."
    }
  }
}

resource "terraform_data" "plain_user" {
  input = [terraform_data.plain[0].id, 2]
}

resource "terraform_data" "checked_user" {
  input = [terraform_data.checked[0].id, 2]
}
