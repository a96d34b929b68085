"""The paper's whole system on one domain, from its reviews up to its campaigns."""
