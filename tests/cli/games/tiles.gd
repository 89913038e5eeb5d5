# A breakout in Godot 4, with walls of tiles, a one-way paddle and a power-up. It reads SEED and BUG from the environment.
extends SceneTree

var ticks = 0
var aim = 0.0
var random = RandomNumberGenerator.new()
var logger = load("res://godot_logger.gd").new()
var ball = CharacterBody2D.new()
var paddle = StaticBody2D.new()
var bug = OS.get_environment("BUG")

func add(body, title, at, size):
	var collider = CollisionShape2D.new()
	collider.shape = RectangleShape2D.new() if size is Vector2 else CircleShape2D.new()
	collider.shape.set("size" if size is Vector2 else "radius", size)
	body.add_child(collider)
	body.name = title
	body.position = at
	root.add_child(body)
	return collider

# Square tiles round three sides, and a slope in each top corner, of which one is the other flipped.
func walls():
	var map = TileMapLayer.new()
	var atlas = TileSetAtlasSource.new()
	map.name = "Wall"
	map.tile_set = TileSet.new()
	map.tile_set.tile_size = Vector2i(40, 40)
	map.tile_set.add_physics_layer()
	map.tile_set.add_source(atlas, 0)
	atlas.texture = ImageTexture.create_from_image(Image.create_empty(32, 16, false, Image.FORMAT_L8))
	var corners = [Vector2(-20, 20), Vector2(-20, -20), Vector2(20, -20), Vector2(20, 20)]
	for kind in 2:
		atlas.create_tile(Vector2i(kind, 0))
		atlas.get_tile_data(Vector2i(kind, 0), 0).add_collision_polygon(0)
		atlas.get_tile_data(Vector2i(kind, 0), 0).set_collision_polygon_points(0, 0, corners.slice(0, 4 - kind))
	for place in 10:
		for cell in [Vector2i(0, place), Vector2i(9, place), Vector2i(place, 0)]:
			map.set_cell(cell, 0, Vector2i.ZERO)
	map.set_cell(Vector2i(1, 1), 0, Vector2i(1, 0))
	map.set_cell(Vector2i(8, 1), 0, Vector2i(1, 0), TileSetAtlasSource.TRANSFORM_FLIP_H)
	root.add_child(map)

func serve():
	ball.position = Vector2(200, 300)
	ball.velocity = Vector2.UP.rotated(random.randf_range(-0.6, 0.6)) * 420
	logger.jumped(ball)

func _initialize():
	random.seed = hash(OS.get_environment("SEED"))
	root.add_child(logger)
	walls()
	add(paddle, "Paddle", Vector2(200, 360), Vector2(80, 16)).one_way_collision = true
	add(Area2D.new(), "Hole", Vector2(200, 200), 30)
	for place in 10:
		add(StaticBody2D.new(), "Brick%d" % place, Vector2(100 + 50 * (place % 5), 110 + 24 * (place / 5)), Vector2(46, 20))
	add(ball, "Ball", Vector2.ZERO, 6)
	ball.add_to_group("missiles")
	serve()

func _process(delta):
	ticks += 1
	paddle.position.x = move_toward(paddle.position.x, ball.position.x - aim, 9)
	var hit = ball.move_and_collide(ball.velocity * delta)
	if hit and hit.get_collider() == paddle:
		var place = clamp((ball.position.x - paddle.position.x) / 40, -1, 1) * (-1 if bug == "steer-sign" else 1)
		ball.velocity = Vector2.UP.rotated(deg_to_rad(50) * place) * ball.velocity.length()
		aim = random.randf_range(-34, 34)
	elif hit and ball.velocity.dot(hit.get_normal()) < 0:
		ball.velocity = ball.velocity.bounce(hit.get_normal())
		if hit.get_collider() is StaticBody2D:
			hit.get_collider().queue_free()
	if ticks % 700 == 0:
		ball.velocity *= 0.8
		logger.jumped(ball)
	if ball.position.y > 400:
		serve()
	return ticks > 2400
