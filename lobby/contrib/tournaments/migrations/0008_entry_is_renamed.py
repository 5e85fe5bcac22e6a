from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0007_chat"),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="is_renamed",
            field=models.BooleanField(default=False),
        ),
    ]
