"""What something other than memtriage has done to the memos since the user last looked."""
