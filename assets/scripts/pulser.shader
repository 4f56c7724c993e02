models/weapons2/pulser/pulser_flash
{
	cull disable
	{
		map models/weapons2/pulser/pulser_flash.png
		blendFunc GL_ONE GL_ONE
		rgbGen identity
	}
}
