def test_the_list_of_commands_cuts_no_sentence_off(run):
    listed = run("--help").out.partition("Commands:")[2]
    assert "merge" in listed
    assert "..." not in listed
