def test_the_crawl_finds_no_fault_in_tournaments(faults_in):
    faults = faults_in("tournaments")
    assert not faults, faults
