"""What every page needs and no feature owns: access, addresses, paging, formats and charts."""
