"""What authors import to declare made-up answers, which `mlcourse verify` tries the checks on."""
