from lobby import views


class KindView(views.KindView):
    kind_name = "race"


class GameView(views.GameView):
    kind_name = "race"
