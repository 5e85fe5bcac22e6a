from lobby import views


class KindView(views.KindView):
    kind_name = "gomoku"


class GameView(views.GameView):
    kind_name = "gomoku"
