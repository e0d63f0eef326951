"""Tables, figures and pages, from the codes that runs leave."""
