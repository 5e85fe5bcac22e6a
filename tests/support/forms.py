"""Forms on a real server, posted as a browser without JavaScript would."""

import re


def submit(server, path, **fields):
    """Post a form of the page, and return where that leads."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', server.http.get(path).text)[1]
    response = server.http.post(path, data={"csrfmiddlewaretoken": token, **fields})
    assert response.status_code == 302, response.text
    return response.headers["Location"]
