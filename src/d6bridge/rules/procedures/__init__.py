"""What is carried out with dice and told in events, whichever department sets it off."""
