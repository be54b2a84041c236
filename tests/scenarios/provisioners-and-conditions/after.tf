# References in provisioners, connections, preconditions and postconditions order an update like any other.

resource "terraform_data" "command" {
  input = 2
}

resource "terraform_data" "host" {
  input = 2
}

resource "terraform_data" "before" {
  input = 2
}

resource "terraform_data" "after" {
  input = 2
}

resource "terraform_data" "provisioned" {
  input = 2

  connection {
    host = terraform_data.host.id
  }

  provisioner "local-exec" {
    command = "echo ${terraform_data.command.id}"
  }
}

resource "terraform_data" "checked" {
  input = 2

  lifecycle {
    precondition {
      condition     = terraform_data.before.id != ""
      error_message = "Not met."
    }

    postcondition {
      condition     = terraform_data.after.id != ""
      error_message = "Not met."
    }
  }
}
