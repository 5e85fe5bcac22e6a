def test_the_crawl_finds_no_fault_in_games(faults_in):
    faults = faults_in("games")
    assert not faults, faults
