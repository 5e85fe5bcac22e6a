from lobby import views


class KindView(views.KindView):
    kind_name = "nim"


class GameView(views.GameView):
    kind_name = "nim"
